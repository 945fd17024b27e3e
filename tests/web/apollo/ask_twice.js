// Send each query through one Apollo Client with its default cache. Then ask for each again,
// which the cache answers. Prints both sets of answers, and how many requests were sent.
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";

const { uri, queries } = JSON.parse(process.env.INPUT);
let requests = 0;
const counted = (...given) => {
  requests += 1;
  return fetch(...given);
};
const client = new ApolloClient({ link: new HttpLink({ uri, fetch: counted }), cache: new InMemoryCache() });

async function askAll() {
  const answers = [];
  for (const query of queries) answers.push((await client.query({ query: gql(query) })).data);
  return answers;
}

const [first, again] = [await askAll(), await askAll()];
console.log(JSON.stringify({ first, again, requests }));

// GraphiQL, pointed at the address that it was loaded from.
import { createGraphiQLFetcher } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import "graphiql/style.css";
import { createClient } from "graphql-ws";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const FIRST_QUERY = `# Ctrl+Enter runs a query, and Ctrl+Space completes it. The book at the left opens the schema.
# To see a story as a reader does at the end of chapter 5:
#
#   { story(name: "saga", at: 5) { entities { nodes { name synopsis } } } }

{
  stories { name chapters words }
}
`;

const url = location.origin + location.pathname;
const wsClient = createClient({ url: url.replace(/^http/, "ws") });
const fetcher = createGraphiQLFetcher({ url, wsClient, enableIncrementalDelivery: false });

createRoot(document.getElementById("ide")).render(createElement(GraphiQL, { fetcher, defaultQuery: FIRST_QUERY }));

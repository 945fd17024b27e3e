// Keeps a running job's progress current, and loads the page again when the job ends.
"use strict";

const JOB_POLL_MS = 1500;

async function refreshJob() {
  if (!document.getElementById("job-progress")) return;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const latest = page.getElementById("job-progress");
  if (latest) document.getElementById("job-progress")?.replaceChildren(...latest.children);
  else if (response.ok) location.replace(location.href);
}

// A failed request is tried again, since the server may only be restarting.
function pollJob() {
  setTimeout(() => refreshJob().then(pollJob, pollJob), JOB_POLL_MS);
}

pollJob();

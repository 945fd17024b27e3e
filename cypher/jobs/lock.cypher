// Take a job's lock until the transaction ends, and only then read who has the job.
MATCH (job:Loregraph {uid: $uid})
SET job.locked = true
REMOVE job.locked
RETURN job.run AS run, job.status AS status

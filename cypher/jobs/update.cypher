// Record a job's progress and its heartbeat. Run it after jobs/lock.
MATCH (job:Loregraph {uid: $uid})
SET job += $values, job.beat = datetime()

// Record a job's progress, as a sign of life. Run it after jobs/lock.
MATCH (job:Loregraph {uid: $uid})
SET job += $values, job.beat = datetime()

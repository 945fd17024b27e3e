// A story's jobs, the newest first. The time since the last heartbeat is by the database's clock,
// which every process shares.
MATCH (job:Job {story: $story})
RETURN job, duration.inSeconds(job.beat, datetime()).seconds AS silent_seconds
ORDER BY job.started DESC

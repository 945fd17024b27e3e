"""Values that every use case shares: drafts, positions, routes, caches and backups."""

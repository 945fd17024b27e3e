"""Values that every use case shares: drafts, positions, routes and caches."""

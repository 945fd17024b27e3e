// Our indexes and constraint, and whether each is ready.
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'loregraph_'
RETURN name, state

// The dependencies that applied retcons have broken: the author's to-do list.
MATCH (dependency:Dependency {story: $story}) WHERE dependency.broken_by IS NOT NULL
RETURN properties(dependency) AS dependency
ORDER BY dependency.told, dependency.name, dependency.id

// Every continuity finding, open or ruled on. `sides` is JSON: each side's words and quotes.
MATCH (slip:Conflict {story: $story})
RETURN properties(slip) AS slip
ORDER BY slip.id

-- Values that are kept apart from their rows, in a checkpoint and in the log.
CREATE TABLE note (id INT PRIMARY KEY, hits INT, body LONGTEXT, tags JSON, KEY (body(4)));
INSERT INTO note VALUES (1, 0, REPEAT('é', 3000), JSON_ARRAY(REPEAT('t', 5000))), (2, 0, 'short', NULL), (3, 0, REPEAT('c', 5000), NULL);
CALL layer_checkpoint();
UPDATE note SET hits = 7 WHERE id = 1;
UPDATE note SET body = REPEAT('d', 6000) WHERE id = 3;

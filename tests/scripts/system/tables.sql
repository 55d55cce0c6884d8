-- Ids are never reused, ingest_rows counts rows and not versions, and nothing here can be written.
CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v));
SELECT table_id INTO @first FROM layersql.tables;
DROP TABLE t;
CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v));
INSERT INTO t VALUES (1, 1), (2, 2);
UPDATE t SET v = v + 1;
SELECT table_schema, table_name, table_id <> @first, ingest_rows FROM layersql.tables;
-- => test | t | 1 | 2
CALL layer_checkpoint();
SELECT COUNT(*) FROM layersql.tables JOIN layersql.checkpoint_tables USING (table_schema, table_name, table_id);
-- => 1
DELETE FROM layersql.tables;
-- !! 1044
CREATE TABLE layersql.mine (id INT);
-- !! 1044
DROP DATABASE layersql;
-- !! 1044

-- Tools look for replicas before they change a table. No node connects to another.
SHOW REPLICAS;
-- => (no rows)
SHOW SLAVE HOSTS;
-- => (no rows)

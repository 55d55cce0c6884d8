-- A dropped table is found among the schema changes, and comes back with its indexes, checks and counter.
CREATE TABLE parent (id INT PRIMARY KEY);
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT UNIQUE CHECK (v > 0), p INT, FOREIGN KEY (p) REFERENCES parent (id));
CREATE TRIGGER twice BEFORE INSERT ON t FOR EACH ROW SET NEW.v = NEW.v * 2;
INSERT INTO t (v) VALUES (1);
CALL layer_checkpoint();
INSERT INTO t (v) VALUES (2);
DROP TABLE t;
SET @before = (SELECT timestamp - 1 FROM layersql.schema_changes WHERE operation = 'drop' AND object_name = 't');
CALL layer_restore_table('t', @before, 'parent');
-- !! 1050
CALL layer_restore_table('never', @before, 'u');
-- !! 1146
CALL layer_restore_table('t', @before, 'nowhere.u');
-- !! 1049
CALL layer_restore_table('t', @before, 't');
CALL layer_advance_epoch(1);
CALL layer_restore_table('t', @before, 'test.copy');
SELECT table_name, awaits_publish FROM layersql.tables ORDER BY table_name;
-- => copy | 1
-- => parent | 0
-- => t | 0
INSERT INTO t (v, p) VALUES (5, 99);
INSERT INTO t (v) VALUES (4);
-- !! 1062
INSERT INTO copy (v) VALUES (0);
-- !! 3819 copy_chk_1
-- @crash a
-- @start a
SELECT id, v FROM t ORDER BY v;
-- => 1 | 2
-- => 2 | 4
-- => 3 | 5
SELECT COUNT(*) FROM copy;
-- => 2
CALL layer_verify();
-- => ok | 3
-- @start b --role follower
CALL layer_restore_table('t', 3, 'u');
-- !! 1290
CALL layer_pin('p');
-- !! 1290

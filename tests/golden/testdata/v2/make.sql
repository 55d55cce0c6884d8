-- What format version 2 adds. Version 1's store has the types, the indexes and the rest of the catalog.
CREATE TABLE item (id INT PRIMARY KEY, n INT, KEY (n));
INSERT INTO item VALUES (10, 1), (20, 2), (30, 3);
CALL layer_pin('in checkpoint');
CALL layer_advance_epoch(1);
CREATE TABLE staged (id INT PRIMARY KEY);
CALL layer_checkpoint();
INSERT INTO item VALUES (99, 99);
-- recover
CREATE TABLE dropped (id INT PRIMARY KEY);
INSERT INTO dropped VALUES (1), (2);
ALTER TABLE dropped ADD INDEX again (id);
DROP TABLE dropped;
CALL layer_pin('given up');
XA START 'in checkpoint';
UPDATE item SET n = 0 WHERE id BETWEEN 11 AND 19;
INSERT INTO item VALUES (1, 0);
XA END 'in checkpoint';
XA PREPARE 'in checkpoint';
CALL layer_checkpoint();
-- restart
SET @before = (SELECT timestamp - 1 FROM layersql.schema_changes WHERE operation = 'drop');
CALL layer_restore_table('dropped', @before, 'restored');
UPDATE item SET n = 33 WHERE id = 30;
CALL layer_pin('in log');
CALL layer_unpin('given up');
UPDATE item SET n = 34 WHERE id = 30;
XA START 'in log';
DELETE FROM item WHERE id > 40;
INSERT INTO item VALUES (2, 0);
XA END 'in log';
XA PREPARE 'in log';

-- A checkpoint can hold a view and a foreign key without the staged table that they name.
CREATE TABLE child (id INT PRIMARY KEY, parent INT);
CALL layer_advance_epoch(1);
CREATE TABLE staged (id INT PRIMARY KEY);
ALTER TABLE child ADD CONSTRAINT up FOREIGN KEY (parent) REFERENCES staged (id);
CREATE VIEW v AS WITH own AS (SELECT id FROM staged) SELECT own.id FROM own, child, layersql.status;
INSERT INTO staged VALUES (1);
INSERT INTO child VALUES (1, 1);
CALL layer_verify();
-- => ok | 2
CALL layer_checkpoint();
-- @crash a
-- @start a --recover-to-checkpoint
CALL layer_verify();
-- => foreign key up of test.child names the missing table test.staged; view test.v names the missing table test.staged | 1

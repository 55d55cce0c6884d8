-- A binary string column may have the empty string as its default, and the table stays writable and describable.
CREATE TABLE badge (id INT PRIMARY KEY, code VARBINARY(20) NOT NULL DEFAULT '');
INSERT INTO badge (id) VALUES (1);
INSERT INTO badge VALUES (2, 'b');
SELECT id, LENGTH(code) FROM badge ORDER BY id;
-- => 1 | 0
-- => 2 | 1
SHOW CREATE TABLE badge;
SELECT COUNT(*) > 0 FROM information_schema.columns WHERE table_schema = 'mysql';
-- => 1
CREATE TABLE label (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL DEFAULT '') DEFAULT CHARSET = binary;
INSERT INTO label (id) VALUES (1);
CREATE TABLE stamp (id INT PRIMARY KEY, at BINARY(4) NOT NULL DEFAULT '', note VARBINARY(9));
INSERT INTO stamp (id) VALUES (1);
ALTER TABLE stamp MODIFY note VARBINARY(9) DEFAULT '';
INSERT INTO stamp (id) VALUES (2);
SELECT id, HEX(at), LENGTH(note) FROM stamp ORDER BY id;
-- => 1 | 00000000 | NULL
-- => 2 | 00000000 | 0

-- Other binary defaults keep their bytes too, through LIKE, ALTER and DEFAULT().
CREATE TABLE mark (id INT PRIMARY KEY, a VARBINARY(4) DEFAULT X'', b VARBINARY(4) DEFAULT 0x00FF, c BINARY(2) DEFAULT 'a', d VARBINARY(4) DEFAULT '0x', e BLOB DEFAULT (''));
CREATE TABLE twin LIKE mark;
ALTER TABLE twin ADD COLUMN f VARBINARY(4) NOT NULL DEFAULT '';
INSERT INTO twin (id) VALUES (1);
ALTER TABLE twin ALTER b SET DEFAULT '';
INSERT INTO twin VALUES (2, DEFAULT, DEFAULT, DEFAULT, DEFAULT, DEFAULT, DEFAULT);
UPDATE twin SET f = DEFAULT(d) WHERE id = 2;
SELECT id, LENGTH(a), CONCAT('x', HEX(b)), HEX(c), HEX(d), LENGTH(e), LENGTH(f) FROM twin ORDER BY id;
-- => 1 | 0 | x00FF | 6100 | 3078 | 0 | 0
-- => 2 | 0 | x | 6100 | 3078 | 0 | 2

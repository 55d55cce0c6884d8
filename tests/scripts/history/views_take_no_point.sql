-- AS OF is for tables. The past of a view is read with layer_as_of.
CREATE TABLE t (id INT PRIMARY KEY);
CREATE VIEW v AS SELECT COUNT(*) FROM t;
CALL layer_pin('empty');
INSERT INTO t VALUES (1);
SELECT * FROM v AS OF 'empty';
-- !! 1235 layer_as_of
SET layer_as_of = 'empty';
SELECT * FROM v;
-- => 0

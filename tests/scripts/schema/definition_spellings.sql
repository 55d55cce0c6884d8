-- A condition may stand wherever a definition takes an expression.
CREATE TABLE stock (
  qty INT, low INT AS (qty < 5), absent INT AS (qty IS NULL OR NOT qty) STORED, single INT DEFAULT (qty = 1), KEY ((qty > 9))
);
INSERT INTO stock (qty) VALUES (0), (1), (10);
SELECT * FROM stock ORDER BY qty;
-- => 0 | 1 | 1 | 0
-- => 1 | 1 | 0 | 1
-- => 10 | 0 | 0 | 0
CREATE INDEX by_range ON stock ((qty BETWEEN 1 AND 2));
CREATE TABLE spelled (
  a VARCHARACTER(3), b CHAR BYTE, c CHAR(2) UNICODE, d CHAR(2) CHAR SET latin1, e INT(3) ZEROFILL UNSIGNED, f YEAR UNSIGNED,
  g ENUM(0xF6, 'o') CHARSET latin1 COLLATE latin1_bin, KEY k TYPE BTREE (a)
) STORAGE DISK;
SELECT column_type, character_set_name FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 'spelled'
  ORDER BY ordinal_position;
-- => varchar(3) | utf8mb4
-- => binary(1) | NULL
-- => char(2) | ucs2
-- => char(2) | latin1
-- => int(3) unsigned zerofill | NULL
-- => year | NULL
-- => enum('ö','o') | latin1
ALTER TABLE spelled PACK_KEYS = 1 MIN_ROWS = 2 COMMENT 'three', CONVERT TO CHARACTER SET DEFAULT;
SELECT table_comment, create_options FROM information_schema.tables WHERE table_schema = 'test' AND table_name = 'spelled';
-- => three | min_rows=2 pack_keys=1
ALTER TABLE spelled ADD h INT, ORDER BY e DESC, a;
ALTER TABLE spelled ORDER BY nothing;
-- !! 1054
-- A column that is dropped and added in one statement stays in its keys.
CREATE TABLE renumbered (id INT AUTO_INCREMENT PRIMARY KEY, v INT);
INSERT INTO renumbered VALUES (10, 1), (20, 2);
ALTER TABLE renumbered DROP id, ADD id INT NOT NULL AUTO_INCREMENT, AUTO_INCREMENT = 1;
SELECT _rowid, v FROM renumbered ORDER BY _rowid;
-- => 1 | 1
-- => 2 | 2
CREATE VIEW repeated AS SELECT v, 'v', v + 1, v + 1, 'w', 2 AS w FROM renumbered;
SELECT Name_exp_v, `Name_exp_v + 1`, Name_exp_w, w FROM repeated ORDER BY v;
-- => v | 2 | w | 2
-- => v | 3 | w | 2
CREATE TABLE odd (a INT) ENGINE = Abacus;
-- !! 1286
CREATE TABLE wide (a VARCHAR(30000));
-- !! 1074
CREATE TABLE twice (e ENUM('a', 'A'));
-- !! 1291
SET sql_mode = 0;
CREATE TABLE twice (e ENUM('a', 'b', 'a'));
INSERT INTO twice VALUES ('a'), (3);
SELECT e, e + 0 FROM twice ORDER BY 2;
-- => a | 1
-- => a | 3
CREATE TABLE odd (a DATE DEFAULT '2020-00-00') ENGINE = Abacus;
CREATE TABLE wide (a VARCHAR(30000), b VARBINARY(70000));
SELECT column_type FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 'wide' ORDER BY ordinal_position;
-- => mediumtext
-- => mediumblob
SET sql_mode = 'NO_DIR_IN_CREATE';
CREATE TABLE placed (a INT) DATA DIRECTORY = '/nowhere';
CHECK TABLE repeated;
-- => test.repeated | check | status | OK
CREATE TABLE bytes (b VARBINARY(2) CHARSET latin1);
-- !! 1064

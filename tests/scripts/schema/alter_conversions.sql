-- ALTER TABLE converts some values otherwise than an assignment does.
CREATE TABLE t (flag VARCHAR(5), word VARCHAR(5), n INT, price DECIMAL(4,2), ratio DOUBLE, at DATETIME(2), bits BIT(8));
INSERT INTO t VALUES ('1', 'ab  ', 7, 1.5, 1.23456789, '2020-01-02 23:59:59.75', 65);
ALTER TABLE t MODIFY word BIT(32);
-- !! 1292
ALTER TABLE t MODIFY word VARCHAR(3);
-- !! 1265
ALTER TABLE t MODIFY price ENUM('a', 'b');
-- !! 1265
ALTER TABLE t MODIFY ratio VARCHAR(5);
-- !! 1406
ALTER TABLE t MODIFY flag BIT(8), MODIFY n JSON, MODIFY at BIGINT, MODIFY bits TEXT;
SELECT flag + 0, LENGTH(word), JSON_TYPE(n), price, ratio, at, bits FROM t;
-- => 1 | 4 | INTEGER | 1.50 | 1.23456789 | 20200103000000 | A

-- An integer becomes the member that spells it. Only if there is none is it a position, or a set of them.
CREATE TABLE coded (flag TINYINT, rating INT, kind INT, tags INT, born YEAR);
INSERT INTO coded VALUES (1, 1, 2, 3, 2020), (1, 2, 1, 0, 2021);
ALTER TABLE coded MODIFY flag ENUM('0', '1'), MODIFY rating SET('2', '1'), MODIFY kind ENUM('a', 'b'), MODIFY tags SET('a', 'b');
ALTER TABLE coded MODIFY born ENUM('2021', '2020');
SELECT flag, rating, kind, QUOTE(tags), born FROM coded ORDER BY kind;
-- => 1 | 2 | a | '' | 2021
-- => 1 | 1 | b | 'a,b' | 2020

-- Old rows may have the zero TIMESTAMP, and no other zero date.
ALTER TABLE t ADD born DATETIME NOT NULL;
-- !! 1292
ALTER TABLE t ADD seen TIMESTAMP NOT NULL;
SELECT seen FROM t;
-- => 0000-00-00 00:00:00

-- Of an attribute that is repeated, the last counts.
CREATE TABLE twice (
  id INT AUTO_INCREMENT AUTO_INCREMENT PRIMARY KEY,
  a INT DEFAULT -1 COMMENT 'x' DEFAULT 2 COMMENT 'y' INVISIBLE VISIBLE,
  b VARCHAR(3) DEFAULT _latin1'a' 'b' NOT NULL DEFAULT 'c',
  c DATETIME(3) ON UPDATE NOW(3) ON UPDATE NOW(3));
INSERT INTO twice VALUES ();
SELECT * FROM twice;
-- => 1 | 2 | c | NULL
SELECT column_comment FROM information_schema.columns WHERE table_name = 'twice' AND column_name = 'a';
-- => y

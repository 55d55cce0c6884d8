-- Defaults, generated columns, checks and functional indexes are held to MySQL's rules.
CREATE TABLE t (a INT NOT NULL DEFAULT NULL);
-- !! 1067
CREATE TABLE t (a TINYINT DEFAULT 300);
-- !! 1067
CREATE TABLE t (a CHAR(2) DEFAULT 'abc');
-- !! 1067
CREATE TABLE t (a DATETIME(3) DEFAULT CURRENT_TIMESTAMP);
-- !! 1067
CREATE TABLE t (a DATE DEFAULT '2001-02-30');
-- !! 1067
-- The zero date is taken as a default in every mode, where a strict MySQL gives 1067.
CREATE TABLE undated (id INT, a DATE DEFAULT '0000-00-00', b TIMESTAMP DEFAULT 0);
INSERT INTO undated (id) VALUES (1);
SELECT a, b FROM undated;
-- => 0000-00-00 | 0000-00-00 00:00:00
DROP TABLE undated;
CREATE TABLE t (a INT ON UPDATE CURRENT_TIMESTAMP);
-- !! 1294
CREATE TABLE t (a INT DEFAULT ((SELECT 1)));
-- !! 3769
CREATE TABLE t (a INT DEFAULT (@x));
-- !! 3772
CREATE TABLE t (a DATETIME AS (NOW()));
-- !! 3763
CREATE TABLE t (a INT AS (b));
-- !! 1054
CREATE TABLE t (a INT, CHECK (a > RAND()));
-- !! 3814
CREATE TABLE t (a INT, CHECK (b > 0));
-- !! 3820
CREATE TABLE t (a INT AUTO_INCREMENT PRIMARY KEY, CHECK (a > 0));
-- !! 3818
CREATE TABLE t (a INT, KEY ((a + RAND())));
-- !! 3758
CREATE TABLE t (a INT, b INT DEFAULT (a));
ALTER TABLE t DROP a;
-- !! 3766
INSERT INTO t (a) VALUES (1);
ALTER TABLE t ADD d DATE NOT NULL;
-- !! 1292
CREATE TABLE copy AS SELECT a, a + 1 AS more, 'xy' AS word, 1.50 AS price, NULL AS nothing FROM t;
SELECT column_name, column_type, is_nullable FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 'copy' ORDER BY ordinal_position;
-- => a | int | YES
-- => more | bigint | YES
-- => word | varchar(2) | NO
-- => price | decimal(3,2) | NO
-- => nothing | varbinary(0) | YES

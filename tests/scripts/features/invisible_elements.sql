-- An invisible column is left out of * and of an INSERT without columns. An invisible index is kept up. A check can be switched.
CREATE TABLE item (id INT PRIMARY KEY, secret INT DEFAULT 7 INVISIBLE, n INT, UNIQUE KEY once (n) INVISIBLE, CONSTRAINT small CHECK (n < 10) NOT ENFORCED);
INSERT INTO item VALUES (1, 20);
INSERT INTO item VALUES (2, 20);
-- !! 1062
SELECT * FROM item;
-- => 1 | 20
SELECT id, secret FROM item;
-- => 1 | 7
ALTER TABLE item ALTER COLUMN secret SET VISIBLE, ALTER INDEX once VISIBLE;
SELECT * FROM item;
-- => 1 | 7 | 20
SELECT is_visible FROM information_schema.statistics WHERE table_schema = 'test' AND index_name = 'once';
-- => YES
ALTER TABLE item ALTER CHECK small ENFORCED;
-- !! 3819
UPDATE item SET n = 2;
ALTER TABLE item ALTER CHECK small ENFORCED;
UPDATE item SET n = 30;
-- !! 3819
ALTER TABLE item ALTER CONSTRAINT small NOT ENFORCED;
UPDATE item SET n = 30;
ALTER TABLE item ALTER CHECK gone ENFORCED;
-- !! 3821
ALTER TABLE item ALTER INDEX gone INVISIBLE;
-- !! 1176
CREATE TABLE blank (a INT INVISIBLE);
-- !! 4028
CREATE TABLE hidden_key (a INT, PRIMARY KEY (a) INVISIBLE);
-- !! 3522
SET sql_require_primary_key = ON;
CREATE TABLE keyless (a INT);
-- !! 3750

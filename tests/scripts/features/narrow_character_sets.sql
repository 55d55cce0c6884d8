-- No character is lost on the way to a column's set unless the statement asks for that.
CREATE TABLE t (old VARCHAR(9) CHARACTER SET latin1, three VARCHAR(9) CHARACTER SET utf8mb3, b BLOB, j JSON);
INSERT INTO t VALUES ('a', 'a', NULL, '["é🎉"]');
UPDATE t SET three = CONCAT(three, '🎉');
-- !! 3854
UPDATE t SET old = IF(old = 'a', 'ā', old);
-- !! 3854
UPDATE t SET old = REPLACE(old, 'a', 'ā');
-- !! 3854
UPDATE t SET old = CONCAT(old, 'é', CONVERT('ā' USING latin1));
SELECT old, three FROM t;
-- => aé? | a

-- A literal takes any bytes to a BLOB.
SET NAMES utf8mb3;
UPDATE t SET b = '🎉';
SELECT HEX(b) FROM t;
-- => F09F8E89
SET NAMES ascii;
UPDATE t SET b = 'é';
SELECT HEX(b) FROM t;
-- => C3A9

-- JSON comes in the character set of the results, as text does.
SET NAMES latin1;
SELECT j FROM t;
-- => ["\xe9?"]

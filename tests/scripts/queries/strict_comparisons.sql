-- In a strict mode, a DELETE or UPDATE fails if its condition must read text that is no number as a number.
CREATE TABLE login (id INT PRIMARY KEY, token VARCHAR(20), active INT);
INSERT INTO login VALUES (1, 'kq81', 1), (2, 'zz07', 1), (3, '15', 1), (4, '15ab', 1);
DELETE FROM login WHERE token = 0;
-- !! 1292
UPDATE login SET active = 0 WHERE token = 15;
-- !! 1292
SELECT id, active FROM login ORDER BY id;
-- => 1 | 1
-- => 2 | 1
-- => 3 | 1
-- => 4 | 1
SELECT COUNT(*) FROM login WHERE token = 0;
-- => 2

-- So does any statement that writes, wherever the comparison stands. A value that is a whole number passes.
DELETE FROM login WHERE token IN (0, 1);
-- !! 1292
DELETE FROM login WHERE token BETWEEN 0 AND 1;
-- !! 1292
UPDATE login SET active = (token = 0);
-- !! 1292
UPDATE login JOIN (SELECT 0 AS n) zero ON token = n SET active = 0;
-- !! 1292
CREATE TABLE copy (id INT);
INSERT INTO copy SELECT id FROM login WHERE token = 0;
-- !! 1292
UPDATE login SET active = 2 WHERE id = 3 AND token = 15;
DELETE FROM login WHERE id = '1x';
-- !! 1292
SELECT SUM(active) FROM login;
-- => 5
-- IGNORE, or a mode that is not strict, makes it a warning.
UPDATE IGNORE login SET active = 0 WHERE token = 15;
SELECT ROW_COUNT(), @@warning_count;
-- => 2 | 3
SET sql_mode = '';
DELETE FROM login WHERE token = 0;
SELECT id FROM login ORDER BY id;
-- => 3
-- => 4

-- A DELETE through a join fires the delete triggers of its target.
CREATE TABLE basket (id INT PRIMARY KEY);
CREATE TABLE fruit (id INT PRIMARY KEY, basket_id INT);
CREATE TABLE removed (id INT);
CREATE TRIGGER fruit_gone AFTER DELETE ON fruit FOR EACH ROW INSERT INTO removed VALUES (OLD.id);
INSERT INTO basket VALUES (1);
INSERT INTO fruit VALUES (10, 1), (11, 2), (12, 3);
DELETE f FROM fruit f LEFT JOIN basket b ON b.id = f.basket_id WHERE b.id IS NULL;
SELECT id FROM fruit;
-- => 10
SELECT id FROM removed ORDER BY id;
-- => 11
-- => 12

-- They fire once for a row however often it joins, for each target, and for an UPDATE as well.
CREATE TRIGGER basket_gone BEFORE DELETE ON basket FOR EACH ROW INSERT INTO removed VALUES (OLD.id + 100);
CREATE TRIGGER basket_moved AFTER UPDATE ON basket FOR EACH ROW INSERT INTO removed VALUES (-NEW.id);
DELETE FROM removed;
INSERT INTO basket VALUES (2);
INSERT INTO fruit VALUES (13, 1), (14, 2), (15, 2);
UPDATE basket b JOIN fruit f ON f.basket_id = b.id SET b.id = 7 WHERE b.id = 2;
DELETE FROM b, f USING basket b JOIN fruit f ON f.basket_id = b.id;
SELECT ROW_COUNT();
-- => 3
SELECT id FROM removed ORDER BY id;
-- => -7
-- => 10
-- => 13
-- => 101
-- A trigger that fails undoes the whole statement.
CREATE TRIGGER keep_last BEFORE DELETE ON fruit FOR EACH ROW INSERT INTO basket VALUES (99);
DELETE f FROM fruit f JOIN (SELECT 2 AS id) chosen ON chosen.id = f.basket_id;
-- !! 1062
SELECT (SELECT COUNT(*) FROM fruit), (SELECT COUNT(*) FROM basket), (SELECT COUNT(*) FROM removed);
-- => 2 | 1 | 4

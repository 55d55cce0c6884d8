-- A derived table that assigns a variable is computed whole before the outer condition filters it.
CREATE TABLE player (id INT PRIMARY KEY, score INT);
INSERT INTO player VALUES (1, 40), (2, 95), (3, 70), (4, 10);
SET @place = 0;
SELECT place FROM (SELECT id, @place := @place + 1 AS place FROM player ORDER BY score DESC) board WHERE id = 1;
-- => 3
SELECT place FROM (SELECT id, @n := @n + 1 AS place FROM player, (SELECT @n := 0) start ORDER BY score DESC) board WHERE id = 4;
-- => 4

-- An assignment runs once for each row, from left to right, and leaves its last value.
SET @sum = 0, @last = 0;
SELECT id, @sum := @sum + score, score - @last, @last := score FROM player ORDER BY id;
-- => 1 | 40 | 40 | 40
-- => 2 | 135 | 55 | 95
-- => 3 | 205 | -25 | 70
-- => 4 | 215 | -60 | 10
SELECT @sum, @last;
-- => 215 | 10
SET @n = 0;
SELECT COUNT(*) FROM (SELECT @n := @n + 1 FROM player) unread;
-- => 4
SELECT @n;
-- => 4
SET @n = 0;
SELECT @n := @n + 1 FROM player ORDER BY id LIMIT 2;
-- => 1
-- => 2
SELECT @n;
-- => 2
-- UPDATE ... ORDER BY numbers rows in that order.
SET @n = 0;
UPDATE player SET score = (@n := @n + 1) ORDER BY score DESC;
SELECT id, score FROM player ORDER BY id;
-- => 1 | 3
-- => 2 | 1
-- => 3 | 2
-- => 4 | 4

-- A variable that starts as an integer takes a fraction or a string as the statement goes, and is read as what it holds.
CREATE TABLE entry (id INT PRIMARY KEY, parent INT, amount DECIMAL(5,2), share DOUBLE, kind VARCHAR(5));
INSERT INTO entry VALUES (1, NULL, 1.25, 0.5, 'a'), (2, 1, 2.5, 0.25, 'a'), (3, 2, 0.75, 0.125, 'b');
SET @total = 0, @shares = 0;
SELECT @total := @total + amount, @shares := @shares + share FROM entry ORDER BY id;
-- => 1.25 | 0.5
-- => 3.75 | 0.75
-- => 4.50 | 0.875
SELECT @before, @before := amount FROM entry, (SELECT @before := 0) start ORDER BY id;
-- => 0 | 1.25
-- => 1.25 | 2.50
-- => 2.50 | 0.75
SELECT @fresh := @fresh + amount FROM entry, (SELECT @fresh := 0) start ORDER BY id;
-- => 1.25
-- => 3.75
-- => 4.5
SELECT id FROM (SELECT * FROM entry ORDER BY id) e, (SELECT @line := 1) start
  WHERE FIND_IN_SET(parent, @line) AND LENGTH(@line := CONCAT(@line, ',', id));
-- => 2
-- => 3
SET @total = 0;
UPDATE entry SET amount = (@total := @total + amount) ORDER BY id;
SELECT amount FROM entry ORDER BY id;
-- => 1.25
-- => 3.75
-- => 4.50

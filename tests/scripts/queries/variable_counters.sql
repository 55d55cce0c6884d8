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

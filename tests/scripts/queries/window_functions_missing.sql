-- CUME_DIST and NTH_VALUE are window functions.
CREATE TABLE lap (id INT PRIMARY KEY, secs INT);
INSERT INTO lap VALUES (1, 30), (2, 20), (3, 20), (4, 50);
SELECT id, CUME_DIST() OVER (ORDER BY secs) FROM lap ORDER BY id;
-- => 1 | 0.75
-- => 2 | 0.5
-- => 3 | 0.5
-- => 4 | 1
SELECT id, NTH_VALUE(secs, 2) OVER (ORDER BY id) FROM lap ORDER BY id;
-- => 1 | NULL
-- => 2 | 20
-- => 3 | 20
-- => 4 | 20

-- So are all the others, over every kind of frame.
INSERT INTO lap VALUES (5, NULL);
SELECT id, ROW_NUMBER() OVER (w ORDER BY secs, id), RANK() OVER s, DENSE_RANK() OVER s, PERCENT_RANK() OVER s, NTILE(3) OVER (ORDER BY id) FROM lap WINDOW w AS (), s AS (ORDER BY secs) ORDER BY id;
-- => 1 | 4 | 4 | 3 | 0.75 | 1
-- => 2 | 2 | 2 | 2 | 0.25 | 1
-- => 3 | 3 | 2 | 2 | 0.25 | 2
-- => 4 | 5 | 5 | 4 | 1 | 2
-- => 5 | 1 | 1 | 1 | 0 | 3
SELECT id, LAG(secs) OVER w, LEAD(secs, 2, -1) OVER w, FIRST_VALUE(secs) OVER w, LAST_VALUE(secs) OVER w FROM lap WINDOW w AS (PARTITION BY id % 2 ORDER BY id) ORDER BY id;
-- => 1 | NULL | NULL | 30 | 30
-- => 2 | NULL | -1 | 20 | 20
-- => 3 | 30 | -1 | 30 | 20
-- => 4 | 20 | -1 | 20 | 50
-- => 5 | 20 | -1 | 30 | NULL
SELECT id, SUM(secs) OVER w, COUNT(secs) OVER w, AVG(secs) OVER w, MIN(secs) OVER w, NTH_VALUE(secs, 2) OVER w FROM lap WINDOW w AS (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) ORDER BY id;
-- => 1 | 40 | 2 | 20.0000 | 20 | 20
-- => 2 | 70 | 2 | 35.0000 | 20 | 50
-- => 3 | 50 | 1 | 50.0000 | 50 | NULL
-- => 4 | NULL | 0 | NULL | NULL | NULL
-- => 5 | NULL | 0 | NULL | NULL | NULL
SELECT id, SUM(id) OVER (ORDER BY secs RANGE 10 PRECEDING), SUM(id) OVER (ORDER BY secs DESC RANGE BETWEEN CURRENT ROW AND 10 FOLLOWING) FROM lap ORDER BY id;
-- => 1 | 6 | 6
-- => 2 | 5 | 5
-- => 3 | 5 | 5
-- => 4 | 4 | 4
-- => 5 | 5 | 5
SELECT id, COUNT(*) OVER (ORDER BY DATE '2024-01-01' + INTERVAL secs DAY RANGE INTERVAL 2 WEEK PRECEDING) FROM lap ORDER BY id;
-- => 1 | 3
-- => 2 | 2
-- => 3 | 2
-- => 4 | 1
-- => 5 | 1
SELECT id, BIT_OR(id) OVER w, VAR_POP(id) OVER w, JSON_ARRAYAGG(secs) OVER w FROM lap WINDOW w AS (ORDER BY id ROWS 1 PRECEDING) ORDER BY id;
-- => 1 | 1 | 0 | [30]
-- => 2 | 3 | 0.25 | [30, 20]
-- => 3 | 3 | 0.25 | [20, 20]
-- => 4 | 7 | 0.25 | [20, 50]
-- => 5 | 5 | 0.25 | [50, null]
SELECT secs, SUM(COUNT(*)) OVER (ORDER BY secs) FROM lap GROUP BY secs ORDER BY secs;
-- => NULL | 1
-- => 20 | 3
-- => 30 | 4
-- => 50 | 5
-- A window cannot stand in a condition, and its frame and name must make sense.
SELECT id FROM lap WHERE RANK() OVER () = 1;
-- !! 3593
SELECT RANK() OVER missing FROM lap;
-- !! 3579
SELECT SUM(id) OVER (ORDER BY id, secs RANGE 1 PRECEDING) FROM lap;
-- !! 3587
SELECT SUM(id) OVER (ROWS BETWEEN UNBOUNDED FOLLOWING AND CURRENT ROW) FROM lap;
-- !! 3584
SELECT NTH_VALUE(id, 0) OVER () FROM lap;
-- !! 1210

-- FOUND_ROWS counts a whole union, and ROW_COUNT gives the last write's count wherever it stands in a query.
CREATE TABLE news (id INT PRIMARY KEY, seen INT);
CREATE TABLE blog (id INT PRIMARY KEY);
INSERT INTO news VALUES (1, 0), (2, 0), (3, 0);
INSERT INTO blog VALUES (7), (8);
SELECT SQL_CALC_FOUND_ROWS id FROM news UNION ALL SELECT id FROM blog ORDER BY id LIMIT 2;
-- => 1
-- => 2
SELECT FOUND_ROWS();
-- => 5
UPDATE news SET seen = 1 WHERE id < 3;
SELECT ROW_COUNT(), COUNT(*) FROM news;
-- => 2 | 3

-- FOUND_ROWS counts groups and distinct rows too. Without the option it counts up to the last row sent.
SELECT SQL_CALC_FOUND_ROWS seen FROM news GROUP BY seen ORDER BY seen LIMIT 1;
-- => 0
SELECT FOUND_ROWS();
-- => 2
SELECT SQL_CALC_FOUND_ROWS DISTINCT news.id FROM news, blog ORDER BY 1 LIMIT 0;
-- => (no rows)
SELECT FOUND_ROWS();
-- => 3
SELECT id FROM news ORDER BY id LIMIT 1, 1;
-- => 2
SELECT FOUND_ROWS();
-- => 2
-- ROW_COUNT counts changed rows, two for an upsert that updates, and is -1 after a query.
SELECT ROW_COUNT();
-- => -1
UPDATE news SET seen = 1;
SELECT (SELECT ROW_COUNT()) FROM blog ORDER BY id;
-- => 1
-- => 1
INSERT INTO news VALUES (1, 1), (2, 5), (9, 0) ON DUPLICATE KEY UPDATE seen = VALUES(seen);
SELECT ROW_COUNT();
-- => 3
REPLACE INTO news VALUES (9, 1), (10, 1);
INSERT INTO blog VALUES (ROW_COUNT());
SELECT MIN(id) FROM blog;
-- => 3
DELETE news, blog FROM news, blog WHERE news.id > 8;
SELECT ROW_COUNT();
-- => 5

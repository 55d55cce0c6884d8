-- MATCH ranks its rows, and serves joins, writes, programs and outer joins.
CREATE TABLE page (id INT PRIMARY KEY, title VARCHAR(40), body TEXT, FULLTEXT (title, body));
INSERT INTO page VALUES (1, 'cedar', 'beside the harbor'), (2, 'Cedar dune', 'cedar'), (3, 'harbor lantern', NULL), (4, 'other', 'words');
ANALYZE TABLE page;
-- => test.page | analyze | status | OK
SELECT id, ROUND(MATCH (body, title) AGAINST ('cedar'), 4) FROM page WHERE MATCH (title, body) AGAINST ('cedar');
-- => 2 | 0.1812
-- => 1 | 0.0906
SELECT id FROM page WHERE MATCH title, body AGAINST ('harbor -lantern' IN BOOLEAN MODE) > 0;
-- => 1
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('cedar') = 0 ORDER BY id;
-- => 3
-- => 4
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('lantern') OR id = 4 ORDER BY id;
-- => 3
-- => 4
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('lantern' WITH QUERY EXPANSION);
-- => 3
-- => 1
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('"dune cedar"');
-- => (no rows)
SELECT id FROM page WHERE MATCH (title, body) AGAINST (NULL);
-- => (no rows)
SELECT a.id, b.id FROM page a LEFT JOIN page b ON b.id = a.id + 1 AND MATCH (b.title, b.body) AGAINST ('harbor') ORDER BY a.id;
-- => 1 | NULL
-- => 2 | 3
-- => 3 | NULL
-- => 4 | NULL
SELECT id FROM page WHERE MATCH (title) AGAINST ('cedar');
-- !! 1191
SELECT id FROM page WHERE MATCH (title, body) AGAINST (title);
-- !! 1210
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('cedar +' IN BOOLEAN MODE);
-- !! 1064
PREPARE s FROM 'SELECT COUNT(*) FROM page WHERE MATCH (title, body) AGAINST (? IN BOOLEAN MODE)';
SET @q = 'ced*';
EXECUTE s USING @q;
-- => 2
SET @q = '+lantern';
EXECUTE s USING @q;
-- => 1
CREATE PROCEDURE hits(q TEXT) SELECT id FROM page WHERE MATCH (title, body) AGAINST (q);
CALL hits('dune');
-- => 2
UPDATE page SET body = 'dune' WHERE MATCH (title, body) AGAINST ('lantern');
DELETE FROM page WHERE MATCH (title, body) AGAINST ('+dune +cedar' IN BOOLEAN MODE);
SELECT id FROM page WHERE MATCH (title, body) AGAINST ('dune');
-- => 3

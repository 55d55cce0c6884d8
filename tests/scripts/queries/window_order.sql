-- With one window and no ORDER BY, a LIMIT takes the first rows in the window's order.
CREATE TABLE album (id INT PRIMARY KEY);
CREATE TABLE photo (id INT PRIMARY KEY, album_id INT, likes INT, KEY (album_id));
INSERT INTO album VALUES (1), (2);
INSERT INTO photo VALUES (1, 1, 5), (2, 1, 90), (3, 1, 1), (4, 1, 40), (5, 2, 3), (6, 2, 8), (7, 2, 70);
SELECT a.id, best.total FROM album a LEFT JOIN LATERAL (SELECT SUM(p.likes) AS total FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY likes DESC) FROM photo WHERE album_id = a.id LIMIT 2) p) best ON TRUE ORDER BY a.id;
-- => 1 | 130
-- => 2 | 78

-- Its partitions come in order too. An ORDER BY wins, and neither LIMIT nor an outer condition changes what the window sees.
SELECT id, ROW_NUMBER() OVER (PARTITION BY album_id ORDER BY likes) FROM photo LIMIT 5;
-- => 3 | 1
-- => 1 | 2
-- => 4 | 3
-- => 2 | 4
-- => 5 | 1
SELECT id, RANK() OVER (ORDER BY likes DESC) FROM photo ORDER BY id DESC LIMIT 2;
-- => 7 | 2
-- => 6 | 4
SELECT id FROM photo ORDER BY ROW_NUMBER() OVER (ORDER BY likes) DESC LIMIT 2;
-- => 2
-- => 7
SELECT id, COUNT(*) OVER () FROM photo ORDER BY id LIMIT 1;
-- => 1 | 7
SELECT place FROM (SELECT id, RANK() OVER (PARTITION BY album_id ORDER BY likes) AS place FROM photo) p WHERE id = 4;
-- => 3

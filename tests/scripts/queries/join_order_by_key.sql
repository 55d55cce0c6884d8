-- ORDER BY holds for a join of three tables, whichever way the tables are joined.
CREATE TABLE maker (id INT PRIMARY KEY, name VARCHAR(20));
CREATE TABLE seller (id INT PRIMARY KEY, name VARCHAR(20));
CREATE TABLE toy (id INT PRIMARY KEY, title VARCHAR(20), maker_id INT NOT NULL, seller_id INT NOT NULL, KEY (maker_id), KEY (seller_id));
INSERT INTO maker VALUES (1, 'm1'), (2, 'm2');
INSERT INTO seller VALUES (1, 's1'), (2, 's2');
INSERT INTO toy VALUES (1, 'top', 1, 1), (2, 'kite', 2, 2), (3, 'drum', 2, 2), (4, 'ball', 1, 1);
SELECT toy.id, toy.title, m.id, m.name, s.id, s.name FROM toy JOIN maker m ON toy.maker_id = m.id JOIN seller s ON toy.seller_id = s.id ORDER BY toy.id;
-- => 1 | top | 1 | m1 | 1 | s1
-- => 2 | kite | 2 | m2 | 2 | s2
-- => 3 | drum | 2 | m2 | 2 | s2
-- => 4 | ball | 1 | m1 | 1 | s1
SELECT toy.id, toy.title, m.id, m.name, s.id, s.name FROM toy JOIN maker m ON toy.maker_id = m.id JOIN seller s ON toy.seller_id = s.id ORDER BY toy.id LIMIT 2;
-- => 1 | top | 1 | m1 | 1 | s1
-- => 2 | kite | 2 | m2 | 2 | s2
SELECT toy.id, toy.title, m.id, m.name, s.id, s.name FROM toy JOIN maker m ON toy.maker_id = m.id JOIN seller s ON toy.seller_id = s.id ORDER BY toy.id DESC;
-- => 4 | ball | 1 | m1 | 1 | s1
-- => 3 | drum | 2 | m2 | 2 | s2
-- => 2 | kite | 2 | m2 | 2 | s2
-- => 1 | top | 1 | m1 | 1 | s1

-- It holds through outer, nested and NATURAL joins, for keys of several tables, and whatever index is hinted.
INSERT INTO maker VALUES (3, 'm0');
INSERT INTO toy VALUES (5, 'yoyo', 1, 2), (6, 'hoop', 9, 1);
SELECT toy.id FROM seller s STRAIGHT_JOIN toy ON toy.seller_id = s.id STRAIGHT_JOIN maker m ON toy.maker_id = m.id ORDER BY toy.id LIMIT 1, 3;
-- => 2
-- => 3
-- => 4
SELECT m.id, toy.id FROM maker m LEFT JOIN (toy JOIN seller s ON s.id = toy.seller_id AND s.id = 2) ON toy.maker_id = m.id ORDER BY toy.id DESC, m.id;
-- => 1 | 5
-- => 2 | 3
-- => 2 | 2
-- => 3 | NULL
SELECT m.id, toy.id FROM maker m RIGHT JOIN toy ON toy.maker_id = m.id JOIN seller s ON s.id = toy.seller_id ORDER BY m.id, toy.id DESC LIMIT 3;
-- => NULL | 6
-- => 1 | 5
-- => 1 | 4
SELECT toy.id FROM toy FORCE INDEX (maker_id), maker m, seller s WHERE maker_id = m.id AND seller_id = s.id ORDER BY s.name DESC, m.id, title;
-- => 5
-- => 3
-- => 2
-- => 4
-- => 1
SELECT * FROM maker NATURAL LEFT JOIN (SELECT id, title FROM toy) t JOIN seller USING (id) ORDER BY id DESC;
-- => 2 | m2 | kite | s2
-- => 1 | m1 | top | s1
SELECT DISTINCT m.name FROM toy JOIN maker m ON maker_id = m.id JOIN seller s ON seller_id = s.id ORDER BY m.name DESC LIMIT 1;
-- => m2
SELECT m.id, last.id FROM maker m, LATERAL (SELECT id FROM toy WHERE maker_id = m.id ORDER BY id DESC LIMIT 2) last ORDER BY last.id;
-- => 2 | 2
-- => 2 | 3
-- => 1 | 4
-- => 1 | 5

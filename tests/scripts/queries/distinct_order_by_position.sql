-- SELECT DISTINCT of an aliased column or an expression can be ordered by its position.
CREATE TABLE visit (id INT PRIMARY KEY, who VARCHAR(9), at DATETIME);
INSERT INTO visit VALUES (1, 'a', '2024-03-05 10:00:00'), (2, 'b', '2023-01-02 11:00:00'), (3, 'a', '2024-03-05 12:00:00');
SELECT DISTINCT who AS guest FROM visit ORDER BY 1;
-- => a
-- => b
SELECT DISTINCT id % 2 FROM visit ORDER BY 1;
-- => 0
-- => 1
SELECT DISTINCT CAST(DATE_FORMAT(visit.at, '%Y-%m-01') AS DATE) AS month FROM visit WHERE visit.at IS NOT NULL ORDER BY 1 DESC;
-- => 2024-03-01
-- => 2023-01-01
SELECT DISTINCT DATE(at) AS day FROM visit GROUP BY id, 1 ORDER BY 1;
-- => 2023-01-02
-- => 2024-03-05

-- So can a star, a subquery, an aggregate, a window and a union, and by alias or by the expression as well.
SELECT DISTINCT * FROM (SELECT who, DATE(at) FROM visit) v ORDER BY 2, 1;
-- => b | 2023-01-02
-- => a | 2024-03-05
SELECT DISTINCT (SELECT COUNT(*) FROM visit v WHERE v.who = visit.who) FROM visit ORDER BY 1 DESC;
-- => 2
-- => 1
SELECT DISTINCT COUNT(*) AS n FROM visit GROUP BY id ORDER BY 1;
-- => 1
SELECT DISTINCT COUNT(*) OVER (PARTITION BY who) FROM visit ORDER BY 1 LIMIT 1 OFFSET 1;
-- => 2
SELECT DISTINCT who AS id, who FROM visit ORDER BY id DESC;
-- => b | b
-- => a | a
SELECT DISTINCT YEAR(at) FROM visit ORDER BY YEAR(at) DESC;
-- => 2024
-- => 2023
SELECT DISTINCT who AS guest FROM visit ORDER BY CONCAT(guest, 'x') DESC;
-- => b
-- => a
SELECT DISTINCT who AS guest FROM visit UNION SELECT 'c' ORDER BY 1 DESC LIMIT 2;
-- => c
-- => b
-- A position must exist, only a plain number is one, and DISTINCT cannot sort by what it drops.
SELECT DISTINCT who FROM visit ORDER BY 2;
-- !! 1054
SELECT who FROM visit ORDER BY 0;
-- !! 1054
SELECT id FROM visit ORDER BY 1 + 0, id DESC;
-- => 3
-- => 2
-- => 1
SELECT DISTINCT who FROM visit ORDER BY at;
-- !! 3065

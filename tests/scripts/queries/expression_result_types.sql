-- Integer literals, comparisons and EXISTS have type INT or BIGINT, not TINYINT(1), which drivers turn into booleans (shown here through CREATE TABLE ... SELECT).
CREATE TABLE item (id INT PRIMARY KEY, flag TINYINT(1));
CREATE TABLE shape AS SELECT 2 AS literal, id > 0 AS compared, EXISTS (SELECT 1) AS found, IF(id, 2, 3) AS chosen, COALESCE(flag, 0) AS filled FROM item;
SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 'shape' ORDER BY ordinal_position;
-- => literal | int
-- => compared | int
-- => found | int
-- => chosen | int
-- => filled | int

-- Arithmetic, aggregates and unions have MySQL's types, and the inner side of an outer join is nullable.
CREATE TABLE part (id INT PRIMARY KEY, n INT NOT NULL, u BIGINT UNSIGNED NOT NULL, d DECIMAL(6,2) NOT NULL, s VARCHAR(9) NOT NULL, t TEXT, day DATE NOT NULL);
CREATE TABLE sums AS SELECT n + 1 AS plus, u * 2 AS times, n / 2 AS ratio, d * d AS square, n + 1e0 AS real_sum, CONCAT(s, 'ab') AS joined, t AS same, day + INTERVAL 1 HOUR AS later FROM part;
CREATE TABLE totals AS SELECT COUNT(*) AS counted, SUM(n) AS summed, AVG(d) AS mean, MAX(s) AS last_word, MIN(day) AS first_day FROM part;
CREATE TABLE united AS SELECT n, s, day FROM part UNION SELECT d, 'a longer word', NOW() FROM part;
CREATE TABLE sides AS SELECT a.n AS kept, b.n AS padded FROM part a LEFT JOIN part b ON b.id = a.n;
SELECT column_name, column_type FROM information_schema.columns WHERE table_schema = 'test' AND table_name IN ('sums', 'totals', 'united') ORDER BY table_name, ordinal_position;
-- => plus | bigint
-- => times | bigint unsigned
-- => ratio | decimal(14,4)
-- => square | decimal(12,4)
-- => real_sum | double
-- => joined | varchar(11)
-- => same | text
-- => later | datetime
-- => counted | bigint
-- => summed | decimal(32,0)
-- => mean | decimal(10,6)
-- => last_word | varchar(9)
-- => first_day | date
-- => n | decimal(12,2)
-- => s | varchar(13)
-- => day | datetime
SELECT column_name, is_nullable FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 'sides' ORDER BY ordinal_position;
-- => kept | NO
-- => padded | YES

-- The flags of sql_mode and the variables that change what an expression means.
CREATE TABLE part (id INT PRIMARY KEY, code CHAR(4), made DATE NOT NULL, weight FLOAT(5,2), KEY (made));
SET sql_mode = 'ALLOW_INVALID_DATES';
INSERT INTO part VALUES (1, 'ab', '2023-02-31', 1.1), (2, 'c', '2023-03-01', 2), (3, 'd', '0000-00-00', 3), (4, 'e', '2023-02-28', 4);
SELECT id, made FROM part WHERE made > '2023-02-28' ORDER BY made;
-- => 1 | 2023-02-31
-- => 2 | 2023-03-01
SELECT id, made IS NULL FROM part WHERE made IS NULL;
-- => 3 | 0
SELECT weight FROM part WHERE weight = 1.1;
-- => 1.10
SET sql_mode = 'PAD_CHAR_TO_FULL_LENGTH';
SELECT CONCAT('[', code, ']') FROM part WHERE id = 1;
-- => [ab  ]
SET sql_mode = 'HIGH_NOT_PRECEDENCE';
SELECT NOT 1 BETWEEN -5 AND 5, 1 NOT BETWEEN -5 AND 5, NOT 1 + 1, 1 IS NOT NULL;
-- => 1 | 0 | 1 | 1
SET sql_mode = 'REAL_AS_FLOAT';
CREATE TABLE sample (x REAL);
INSERT INTO sample VALUES (1.23456789);
SELECT x FROM sample;
-- => 1.23457
SET sql_mode = DEFAULT, div_precision_increment = 7;
SELECT NOT 1 BETWEEN -5 AND 5, 1 / 3, AVG(id) FROM part;
-- => 0 | 0.3333333 | 2.5000000
SET @previous = NULL, @rank = 0;
SELECT @rank := @rank + IF(@previous = id DIV 2, 0, 1), @previous := id DIV 2 AS half FROM part ORDER BY half DESC;
-- => 1 | 2
-- => 2 | 1
-- => 2 | 1
-- => 3 | 0

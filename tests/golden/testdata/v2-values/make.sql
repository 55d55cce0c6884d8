-- Keys with expansions, ignorable characters and levels, and dates that the calendar lacks.
CREATE TABLE street (name VARCHAR(30) PRIMARY KEY, exact VARCHAR(30) COLLATE utf8mb4_0900_as_cs,
  padded VARCHAR(30) COLLATE utf8mb4_unicode_ci, KEY (exact), KEY (padded));
INSERT INTO street VALUES ('Große Allee', 'áa', 'Fuß '), ('Grost', 'ab', 'Fust'), ('Cœur', 'Aa', 'Fusa');
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE ancestor (born DATETIME(6), id INT, PRIMARY KEY (born, id));
INSERT INTO ancestor VALUES ('1874-00-00', 1), ('1902-06-00', 2), ('1902-05-31 23:59:59.999999', 3), ('1902-02-31 10:00:00', 4);
CALL layer_checkpoint();

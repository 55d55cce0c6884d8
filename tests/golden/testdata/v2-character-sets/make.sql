-- Keys in the collations that the SQL library lacks, and an ENUM with equal members.
SET sql_mode = '';
CREATE TABLE word (
  id INT PRIMARY KEY, pl VARCHAR(4) CHARSET latin2, ru VARCHAR(4) CHARSET koi8r COLLATE koi8r_bin, zh VARCHAR(4) CHARSET gbk,
  ja VARCHAR(4) CHARSET sjis, uni VARCHAR(4) CHARSET ucs2 COLLATE ucs2_unicode_ci, kind ENUM('a', 'b', 'a'),
  KEY (pl), KEY (ru), KEY (zh), KEY (ja), UNIQUE (uni)
);
INSERT INTO word VALUES (1, 'żuk', 'ёж', '中', 'ん', 'Fuß', 1), (2, 'Łan', 'Яма', '啊', 'あ', 'é', 3);
CALL layer_checkpoint();
INSERT INTO word VALUES (3, 'zero', 'бор', '波', 'A', 'Z', 2);

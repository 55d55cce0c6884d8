CREATE TABLE members (id INTEGER PRIMARY KEY, login VARCHAR(30) NOT NULL, name VARCHAR(60) NOT NULL, active INT NOT NULL);
CREATE UNIQUE INDEX members_login ON members (login);
CREATE TABLE settings (name VARCHAR(60) PRIMARY KEY, value TEXT NOT NULL, autoload INT NOT NULL);
CREATE TABLE boards (id INTEGER PRIMARY KEY, name VARCHAR(60) NOT NULL, public INT NOT NULL);
CREATE TABLE memberships (member_id INT NOT NULL, board_id INT NOT NULL, role VARCHAR(10) NOT NULL, PRIMARY KEY (member_id, board_id));
CREATE TABLE topics (
  id INTEGER PRIMARY KEY, board_id INT NOT NULL, author_id INT NOT NULL, state VARCHAR(10) NOT NULL,
  title VARCHAR(200) NOT NULL, body TEXT NOT NULL, updated_at DATETIME NOT NULL
);
CREATE INDEX topics_board ON topics (board_id, updated_at);
CREATE INDEX topics_author ON topics (author_id);
CREATE INDEX topics_updated ON topics (updated_at);
CREATE TABLE replies (
  id INTEGER PRIMARY KEY, topic_id INT NOT NULL, author_id INT NOT NULL, votes INT NOT NULL, body TEXT NOT NULL,
  created_at DATETIME NOT NULL
);
CREATE INDEX replies_topic ON replies (topic_id);
CREATE INDEX replies_author ON replies (author_id);
CREATE TABLE tags (id INTEGER PRIMARY KEY, name VARCHAR(30) NOT NULL);
CREATE TABLE taggings (topic_id INT NOT NULL, tag_id INT NOT NULL, PRIMARY KEY (topic_id, tag_id));
CREATE INDEX taggings_tag ON taggings (tag_id);

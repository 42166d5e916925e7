#pragma once

#include <array>

namespace seedjudge::contest {

/// Each script takes the database from one version to the next. Never change one that has been released: add another.
/// Times are microseconds since 1970, and hashes and seeds are hex.
inline constexpr std::array migrations{R"(
  CREATE TABLE boards (name TEXT PRIMARY KEY, definition TEXT NOT NULL);

  CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    token_hash TEXT UNIQUE,  -- Null once it is revoked.
    stored_bytes INTEGER NOT NULL DEFAULT 0);

  CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    entrant INTEGER NOT NULL REFERENCES entrants,
    request_key TEXT NOT NULL,  -- Makes a request that is sent twice count once.
    board TEXT NOT NULL REFERENCES boards,
    solver TEXT NOT NULL,
    seed TEXT,
    first_nonce INTEGER NOT NULL,
    nonces INTEGER NOT NULL,
    counted INTEGER NOT NULL,
    status TEXT NOT NULL,
    root TEXT,
    registered INTEGER NOT NULL,
    committed INTEGER,
    finished INTEGER,
    deadline INTEGER,  -- For the entrant's next step, if there is one.
    revision INTEGER NOT NULL,  -- Rises with each change of status on the board.
    UNIQUE (entrant, request_key));
  CREATE INDEX attempts_of_board ON attempts (board);
  CREATE INDEX attempts_of_entrant ON attempts (board, entrant, registered);
  CREATE INDEX attempts_by_revision ON attempts (board, revision, entrant);
  CREATE INDEX attempts_by_deadline ON attempts (deadline) WHERE deadline IS NOT NULL;

  CREATE TABLE laps (
    attempt INTEGER NOT NULL REFERENCES attempts,
    nonce INTEGER NOT NULL,
    started INTEGER NOT NULL,
    stopped INTEGER,
    file_hash TEXT,
    PRIMARY KEY (attempt, nonce)) WITHOUT ROWID;

  -- A row for each nonce that the server has asked for.
  CREATE TABLE results (
    attempt INTEGER NOT NULL REFERENCES attempts,
    nonce INTEGER NOT NULL,
    state TEXT NOT NULL,
    upload TEXT,
    quality INTEGER,
    microseconds INTEGER,
    PRIMARY KEY (attempt, nonce)) WITHOUT ROWID;

  -- Apart from the results, so that ranking reads little. A record is a line of a run's journal.
  CREATE TABLE verdicts (
    attempt INTEGER NOT NULL,
    nonce INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (attempt, nonce),
    FOREIGN KEY (attempt, nonce) REFERENCES results);

  CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attempt INTEGER NOT NULL,
    nonce INTEGER NOT NULL,
    entrant INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    starts INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    FOREIGN KEY (attempt, nonce) REFERENCES results);
  CREATE INDEX queue_by_turn ON queue (turn);
  CREATE INDEX queue_of_entrant ON queue (entrant, turn);
)",
                                       R"(
  ALTER TABLE attempts ADD excused INTEGER NOT NULL DEFAULT 0;  -- Whether missing its deadline annuls it.
  ALTER TABLE laps ADD lost INTEGER NOT NULL DEFAULT 0;  -- For how much of it the server was out.

  -- One row: when the server was last known to be up.
  CREATE TABLE heartbeat (time INTEGER NOT NULL);
  INSERT INTO heartbeat SELECT coalesce(max(coalesce(finished, committed, registered)), 0) FROM attempts;

  -- An outage puts a board's closing off.
  CREATE TABLE closings (board TEXT PRIMARY KEY, by_the_rules INTEGER NOT NULL, closes INTEGER NOT NULL);
)",
                                       R"(
  ALTER TABLE entrants ADD details TEXT NOT NULL DEFAULT '{}';  -- The roster's other columns, as a JSON object.
  ALTER TABLE entrants ADD disqualified TEXT;  -- The reason, which may be empty.

  -- Workers and organisers.
  CREATE TABLE staff (name TEXT PRIMARY KEY COLLATE NOCASE, role TEXT NOT NULL, token_hash TEXT UNIQUE);

  CREATE TABLE extensions (
    board TEXT NOT NULL,
    entrant INTEGER NOT NULL REFERENCES entrants,
    closes INTEGER NOT NULL,
    PRIMARY KEY (board, entrant));

  -- The verdicts that rejudging has replaced, on boards that take answers.
  CREATE TABLE earlier_verdicts (
    attempt INTEGER NOT NULL REFERENCES attempts,
    replaced INTEGER NOT NULL,
    nonce INTEGER NOT NULL,
    state TEXT NOT NULL,
    microseconds INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (attempt, replaced, nonce));

  -- What an attempt on a judged board runs: an upload, or else a built-in solver.
  CREATE TABLE sources (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    upload TEXT,
    hash TEXT,
    built_in TEXT NOT NULL,
    settings TEXT NOT NULL,  -- A JSON object.
    device TEXT NOT NULL);

  -- The attempt that an entrant wants in the final round.
  CREATE TABLE choices (
    board TEXT NOT NULL,
    entrant INTEGER NOT NULL REFERENCES entrants,
    attempt INTEGER NOT NULL REFERENCES attempts,
    PRIMARY KEY (board, entrant));

  CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,
    board TEXT NOT NULL REFERENCES boards,
    is_final INTEGER NOT NULL,
    terms TEXT NOT NULL,  -- JSON.
    seed TEXT NOT NULL,
    hardware TEXT,  -- That of the first worker to take one of its jobs.
    started INTEGER NOT NULL);
  CREATE INDEX rounds_of_board ON rounds (board, is_final);

  -- Some nonces of a round, for one attempt.
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round INTEGER NOT NULL REFERENCES rounds,
    attempt INTEGER NOT NULL REFERENCES attempts,
    entrant INTEGER NOT NULL,
    first_nonce INTEGER NOT NULL,
    nonces INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    worker TEXT,  -- Who has it, or has finished it.
    lease_ends INTEGER,  -- Null unless it is running.
    starts INTEGER NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    fault TEXT,  -- Why a worker last failed at it.
    failed_by TEXT,  -- If it is set, only that worker must wait for `not_before`.
    not_before INTEGER NOT NULL DEFAULT 0,
    finished INTEGER,
    instance_values TEXT,  -- A JSON array, with null for a failure. A job that the workers gave up has none.
    UNIQUE (attempt, round, first_nonce));
  CREATE INDEX jobs_of_round ON jobs (round, finished, turn);
  CREATE INDEX jobs_of_entrant ON jobs (entrant, turn);
  CREATE INDEX jobs_by_turn ON jobs (turn);
  CREATE INDEX unfinished_jobs ON jobs (turn, round) WHERE finished ISNULL;
  CREATE INDEX running_jobs ON jobs (lease_ends) WHERE lease_ends NOTNULL;

  -- Apart from the jobs, so that ranking reads little.
  CREATE TABLE reports (job INTEGER PRIMARY KEY REFERENCES jobs, report TEXT NOT NULL);

  CREATE TABLE workers (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,  -- That of its token.
    offer TEXT NOT NULL,  -- What it says of itself, as JSON.
    seen INTEGER NOT NULL);
)"};

}  // namespace seedjudge::contest

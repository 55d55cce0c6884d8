// Package accounts decides who may log in and what each account may do.
//
// Each account, with its grants and roles, is one entry in the engine's catalog,
// so it is logged, checkpointed and replayed on followers like any other
// definition. [Accounts.Refresh] works out each account's [Rights] when the entries
// change, so a check takes no lock. An account statement edits a draft and commits
// the difference, so one that fails changes nothing. The SQL library's grant tables
// are only a copy, for SQL to read.
//
// A session's identity is its sql.Client, whose Address is the host part of the
// account that it logged in as, not the peer's address.
//
// Views and stored programs run as their definer, who is named in their stored text.
//
// Caveats: SUPER makes an administrator and implies every other privilege. A
// granted role is always active. There are no column privileges.
package accounts

//go:build !linux

package commit

// tryKeys returns nil if somebody else holds one of the keys.
func tryKeys(keys []key) (unlock func(), err error) { return tryLockFiles(keys) }

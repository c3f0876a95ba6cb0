//go:build !linux && !darwin

package txn

import "os"

func copyAttributes(*os.File, string) bool { return false }

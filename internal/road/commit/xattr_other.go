//go:build !linux && !darwin

package commit

import "os"

func copyAttributes(*os.File, string) bool { return false }

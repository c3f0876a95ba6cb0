package tree

import (
	"io/fs"
	"os"
	"regexp"

	"golang.org/x/sys/windows"
)

// Identify tells which file f is, whether it has other names, and whose it is.
func Identify(f *os.File, _ fs.FileInfo) (id Inode, linked bool, own *Owner) {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil {
		return Inode{}, false, nil
	}
	id = Inode{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
	return id, info.NumberOfLinks > 1, nil
}

// MayWrite leaves access lists to the write itself.
func MayWrite(string) bool { return true }

// Storable returns mode as the system will report it: only "read-only" is kept.
func Storable(mode fs.FileMode) fs.FileMode {
	if mode&0o200 == 0 {
		return 0o444
	}
	return 0o666
}

var aliases = regexp.MustCompile(`:|[^.]\.+$| $|^[^.]{1,6}~\d+(\.[^.]{1,3})?$`)

// mayBeAlias reports whether a name could reach a file past the rules about its
// real one: as a stream (".env::$DATA"), with a dot or space at its end, or as a short name ("GIT~1").
func mayBeAlias(name string) bool { return aliases.MatchString(name) }

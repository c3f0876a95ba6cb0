package tree

import (
	"io/fs"
	"os"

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

package txn

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func identify(f *os.File, _ fs.FileInfo) (id inode, linked bool, own *owner) {
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info) != nil {
		return inode{}, false, nil
	}
	id = inode{uint64(info.VolumeSerialNumber), uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)}
	return id, info.NumberOfLinks > 1, nil
}

// mayWrite leaves access lists to the write itself.
func mayWrite(string) bool { return true }

func umask() fs.FileMode { return 0 }

// storable returns mode as the system will report it: only "read-only" is kept.
func storable(mode fs.FileMode) fs.FileMode {
	if mode&0o200 == 0 {
		return 0o444
	}
	return 0o666
}

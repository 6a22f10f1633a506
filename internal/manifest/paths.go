package manifest

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Stdin is the path of standard input.
const Stdin = "-"

// File is what was read from one path.
type File struct {
	Path    string
	Objects []*Object
	// Empty means that it has no byte, as a command that failed leaves it.
	Empty bool
}

// ReadPaths reads files and directories as kubectl's -f does.
func ReadPaths(paths []string, recursive bool, stdin io.Reader) ([]File, error) {
	var files []File
	for _, path := range paths {
		found, err := expand(path, recursive)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range files {
		group.Go(func() error { return files[i].read(stdin) })
	}
	return files, group.Wait()
}

func expand(root string, recursive bool) (files []File, err error) {
	if info, err := os.Stat(root); root == Stdin || err != nil || !info.IsDir() {
		return []File{{Path: root}}, nil //nolint:nilerr // Reading it gives the same error.
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != "." && !recursive:
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)):
			files = append(files, File{Path: filepath.Join(root, path)})
		}
		return err
	})
	return files, err
}

func (f *File) read(stdin io.Reader) (err error) {
	var text []byte
	if f.Path == Stdin {
		f.Path = "standard input"
		text, err = io.ReadAll(stdin)
	} else {
		text, err = os.ReadFile(f.Path)
	}
	if err != nil {
		return err
	}
	f.Empty = len(text) == 0
	if f.Objects, err = Parse(text); err != nil {
		return fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	return nil
}

// ReadObserved reads what runs. It refuses an empty file, which would pass every edit for a new cluster.
func ReadObserved(paths []string, recursive bool, stdin io.Reader) (objects []*Object, err error) {
	files, err := ReadPaths(paths, recursive, stdin)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		// In a directory, a file may have only comments.
		if file.Empty || len(file.Objects) == 0 && slices.Contains(paths, file.Path) {
			return nil, fmt.Errorf("%s is empty, as a kubectl get leaves it that failed or found nothing; get it again, or leave it out if nothing runs yet", file.Path)
		}
		// A render prints its composite with only a status. That would take the place of the real one.
		objects = append(objects, slices.DeleteFunc(file.Objects, func(o *Object) bool { return IsComposite(o) && o.Object["spec"] == nil && o.Object["status"] != nil })...)
	}
	if len(objects) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("%s has no object; leave it out if nothing runs yet", strings.Join(paths, ", "))
	}
	return objects, nil
}

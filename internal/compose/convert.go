package compose

// Convert copies a map of one string type into a plain one.
func Convert[M ~map[string]V, V ~string](entries M) map[string]string {
	if len(entries) == 0 {
		return nil
	}
	plain := make(map[string]string, len(entries))
	for key, value := range entries {
		plain[key] = string(value)
	}
	return plain
}

// Strings copies a list of one string type into a plain one.
func Strings[V ~string](items []V) []string {
	plain := make([]string, len(items))
	for i, item := range items {
		plain[i] = string(item)
	}
	return plain
}

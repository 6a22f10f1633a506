package model

import (
	"bytes"
	"encoding/base32"
	"fmt"
	"io"

	"github.com/functionopensearch/function-opensearch/apis/v1alpha1"
	"github.com/functionopensearch/function-opensearch/internal/compose"
	"github.com/functionopensearch/function-opensearch/internal/job/setup"
)

// Keys of Secrets.
const (
	UsernameKey = "username"
	PasswordKey = "password"
	CAKey       = "ca.crt"
)

// Secret is one that a feature reads, or has generated.
type Secret struct {
	// Path is the field that names it. A generated one has none.
	Name, Path string
	Keys       []string
	// Username is the only one that the operator supports in it.
	Username string
	// Password is the key that holds one.
	Password string
	// OneLine is a key that holds another secret word.
	OneLine string
	// IssuedBy is the Certificate that fills it, if any.
	IssuedBy compose.Ref
}

// Login is a Secret with the password of one of the operator's own users.
func Login(ref v1alpha1.SecretRef, path, username string) Secret {
	return Secret{Name: string(ref.Name), Path: path + ".name", Keys: []string{UsernameKey, PasswordKey}, Username: username, Password: PasswordKey}
}

// maxPasswordBytes is the most that bcrypt hashes.
const maxPasswordBytes = 72

// PasswordFault is empty for one that can be used, and never shows it.
func PasswordFault(password []byte) string {
	switch {
	case bytes.ContainsAny(password, "\r\n"):
		return "has a line break in its password, which some clients strip and others send. Write it again without one, as echo -n does"
	case len(password) > maxPasswordBytes:
		return fmt.Sprintf("has a password of more than %d bytes, which cannot be hashed. Use a shorter one", maxPasswordBytes)
	}
	return ""
}

// NewPassword has 160 random bits.
func NewPassword(look *compose.Request) []byte {
	entropy := make([]byte, 20)
	if _, err := io.ReadFull(look.Random, entropy); err != nil {
		panic(fmt.Errorf("cannot generate a password: %w", err))
	}
	return base32.StdEncoding.AppendEncode(nil, entropy)
}

// Account is a user of OpenSearch, with a connection Secret and a role of its own.
type Account struct {
	// Path is the field that asks for it.
	Name, Path string
	Role       setup.Role
	Password   v1alpha1.PasswordRef
	// Summary tells a reader of the Secret what the login may do.
	Summary string
	// Internal marks one of the function's own, whose name is reserved even while it is Unused.
	Internal, Unused bool
}

// Served is how the nodes' API is secured.
type Served struct {
	// HTTPSecret has its certificate, and AdminSecret the admin's.
	HTTPSecret, AdminSecret string
	// CA holds certificates alone, even if someone pasted a key among them.
	CA []byte
	// Host is a name that a Job can verify. A supplied certificate may have only public names.
	Host string
}

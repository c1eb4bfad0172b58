package connect

// The types of connection.
const (
	HTTP = "http"
	SQL  = "sql"
	SMTP = "smtp"
	SFTP = "sftp"
)

// Connection is an address and its credentials. Runs share it and only read it.
type Connection struct {
	Name      string `json:"-"`
	Type      string `json:"type"`
	RateLimit string `json:"rate_limit,omitempty"`

	BaseURL string `json:"base_url,omitempty"`

	// Driver is mysql, postgres or sqlite.
	Driver string `json:"driver,omitempty"`
	DSN    string `json:"dsn,omitempty"`

	// Host, Port, Username and Password are for SMTP and SFTP.
	Host     string `json:"host,omitempty"`
	Port     int    `json:"port,omitempty"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`

	From string `json:"from,omitempty"`
	// TLS is starttls, implicit or none; empty means starttls.
	TLS string `json:"tls,omitempty"`

	PrivateKey string `json:"private_key,omitempty"`
	HostKey    string `json:"host_key,omitempty"`
}

// Need is a connection that a process names.
type Need struct{ Name, Type string }

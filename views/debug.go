package views

func (Flash) debugText() string { return "" }

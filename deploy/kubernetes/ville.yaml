version: 1
# The variables come from the secret ville-kafka.
kafka:
  bootstrap.servers: ${KAFKA_BOOTSTRAP_SERVERS}
  security.protocol: SASL_SSL
  sasl.mechanism: PLAIN
  sasl.jaas.config: ${KAFKA_JAAS}
  # Remove these two if a public authority signed the brokers' certificates.
  ssl.truststore.type: PEM
  ssl.truststore.certificates: ${KAFKA_CA}
  # A second pod keeps a copy of each monitor's state, and takes over without a long restore.
  num.standby.replicas: 1
defaults:
  threshold: 0.1

# Replaces the one command of HBase 2.4's shell that cannot load on later clients.
module Shell
  module Commands
    class Trace < Command
      def help
        'HBase has traced through OpenTelemetry since 2.5, so this command does nothing.'
      end

      def command(*)
        raise help
      end
    end
  end
end
